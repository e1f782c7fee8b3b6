title: Labels that name positions (made up)
labels_by: position
accept: [wrong_layout]
