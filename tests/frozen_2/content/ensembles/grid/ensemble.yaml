title: Judges by criteria, on a scale (made up)
header_pattern: "{judge}_{criterion}"
policy: {rule: median}
