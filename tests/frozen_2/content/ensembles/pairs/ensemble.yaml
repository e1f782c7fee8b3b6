title: Systems in pairs, packed with gzip (made up)
judges: [a, b]
columns: {pair: [left, right]}
