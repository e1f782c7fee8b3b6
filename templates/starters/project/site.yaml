format: 1
title: "{{ name }}"
# description: One or two sentences for the home page.
# base_url: https://example.org/judges/   # where the site is published

# Keeps the stand-in names of anonymous people from being guessed. It is never published.
salt: "{{ salt }}"
