title: Counts of votes (made up)
layout: counts
