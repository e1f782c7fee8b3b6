title: A veto (made up)
criteria: [useful, cheap]
scale: [0, 3]
high: high
low: low
runs: 1
floor: 3
kill_if: min(medians) == 0
