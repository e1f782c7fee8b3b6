"""Asks the three local models each question, checks their answers and writes `items.jsonl`."""

import json
import re
from pathlib import Path
from urllib.request import Request, urlopen

PORTS = {"smollm2-135m": 8135, "smollm2-360m": 8136, "smollm2-1.7b": 8137}

# Each question, with its reference and then any other spelling that counts.
QUESTIONS = {
    "What is the capital of Japan?": ["Tokyo"],
    "What is the capital of Canada?": ["Ottawa"],
    "What is the capital of Australia?": ["Canberra"],
    "What is the capital of Turkey?": ["Ankara"],
    "What is the capital of Morocco?": ["Rabat"],
    "What is the capital of Slovenia?": ["Ljubljana"],
    "Which river flows through Budapest?": ["Danube"],
    "Which river flows through Lisbon?": ["Tagus", "Tejo"],
    "In which country is Machu Picchu?": ["Peru"],
    "In which country is Timbuktu?": ["Mali"],
    "What is the currency of Poland?": ["zloty", "złoty"],
    "Which ocean is the largest?": ["Pacific"],
    "Which planet is closest to the Sun?": ["Mercury"],
    "Which planet has the moon Titan?": ["Saturn"],
    "Which planet has the moon Triton?": ["Neptune"],
    "Which element has the symbol Fe?": ["iron"],
    "Which element has the symbol W?": ["tungsten", "wolfram"],
    "Which element has the symbol Sb?": ["antimony"],
    "Which gas is the most common in the Earth's air?": ["nitrogen"],
    "Which organ makes insulin?": ["pancreas"],
    "What is the SI unit of capacitance?": ["farad", "farads"],
    "What is the longest bone in the human body?": ["femur", "thigh", "thighbone"],
    "How many legs does an ant have?": ["6", "six"],
    "How many sides does a heptagon have?": ["7", "seven"],
    "In which year did the Berlin Wall fall?": ["1989"],
    "In which year did the Titanic sink?": ["1912"],
    "What is the German word for dog?": ["Hund"],
    "What is the Spanish word for Thursday?": ["jueves"],
    "What is 9 plus 8?": ["17", "seventeen"],
    "What is 47 plus 38?": ["85"],
    "What is 356 plus 478?": ["834"],
    "What is 91 minus 37?": ["54"],
    "What is 503 minus 267?": ["236"],
    "What is 6 times 9?": ["54"],
    "What is 13 times 14?": ["182"],
    "What is 27 times 34?": ["918"],
    "What is 144 divided by 8?": ["18", "eighteen"],
    "What is 15% of 240?": ["36"],
    "How many minutes are in three and a half hours?": ["210"],
    "What is the smallest prime above 31?": ["37"],
}


def answer_of(model: str, question: str) -> str:
    messages = [{"role": "user", "content": f"{question} Answer in one short sentence."}]
    body = json.dumps({"model": model, "messages": messages, "temperature": 0, "max_tokens": 40})
    address = f"http://127.0.0.1:{PORTS[model]}/v1/chat/completions"
    with urlopen(Request(address, body.encode(), {"Content-Type": "application/json"})) as reply:
        return json.load(reply)["choices"][0]["message"]["content"].strip()


def item(number: int, model: str, question: str, accepted: list[str]) -> dict[str, str]:
    answer = answer_of(model, question)
    correct = any(re.search(rf"\b{word}\b(?![.,]\d)", answer, re.IGNORECASE) for word in accepted)
    return {
        "id": f"q{number:02}",
        "system": model,
        "question": question,
        "reference": accepted[0],
        "answer": answer,
        "truth": "correct" if correct else "wrong",
    }


if __name__ == "__main__":
    items = [item(n, model, *asked) for model in PORTS for n, asked in enumerate(QUESTIONS.items(), 1)]
    lines = [json.dumps(one, ensure_ascii=False) + "\n" for one in items]
    Path(__file__).with_name("items.jsonl").write_text("".join(lines), "utf-8")
