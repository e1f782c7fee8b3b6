title: Both orders, in two rounds (made up)
judges: [mock]
labels: [A, B]
swap: [answer_a, answer_b]
prompt: "{{ question }} A: {{ answer_a }} B: {{ answer_b }} Which is right?"
