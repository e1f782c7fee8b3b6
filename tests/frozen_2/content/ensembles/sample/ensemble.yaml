title: Systems, a labelled sample and rulings (made up)
judges: [a, b]
tie_break: escalate
positive: pass
columns: {system: system}
system_families: {tuned: north, base: south, a: north}
