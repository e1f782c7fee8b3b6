title: Judgeboard example
