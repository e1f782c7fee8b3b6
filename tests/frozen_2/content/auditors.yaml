mock:
  kind: model
  demonstration: true
  chat:
    preset: ollama
    model: made-up
    base_url: http://localhost:11434/v1
    max_tokens: 200
    price: {input: 1, output: 4, cache_write: 1.25}
    concurrency: 1
