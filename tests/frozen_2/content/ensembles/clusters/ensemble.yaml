title: Clusters, a label map and a weighted consensus (made up)
judges: [a, b, c]
columns: {cluster: question}
map: {ok: pass, -1: }
measure: balanced
policy: dawid-skene
acceptance:
  - says: Judge a finds most passes
    that: judge('a', 'recall.pass') >= 0.7 and doubts == 0
