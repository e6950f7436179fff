package check

// Shorten cuts text to some number of characters, so that an error that quotes its input stays short.
func Shorten(text string, limit int) string {
	for offset := range text {
		if limit == 0 {
			return text[:offset] + "…"
		}
		limit--
	}
	return text
}
