title: One judge on two dates (made up)
columns: {date: day}
