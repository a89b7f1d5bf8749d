recordings: {}
