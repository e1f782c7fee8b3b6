title: A row a rater (made up)
layout: raters
