package sheet

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The orders of day and month, as layouts.
const (
	dayFirst   = "2-1-2006"
	monthFirst = "1-2-2006"
)

var (
	dateMarks = strings.NewReplacer("/", "-", ".", "-")
	yearLast  = regexp.MustCompile(`^(\d\d?)[/.-](\d\d?)[/.-]\d{4}\b`)
)

// moment reads when a sale starts or ends. A last day without a time belongs to it.
func (l line) moment(field Field) time.Time {
	text := l.text(field)
	if at, err := time.Parse(time.RFC3339, text); err == nil || text == "" {
		return at
	}
	if l.inWorkbook() {
		text = strings.TrimSuffix(text, " 00:00:00")
	}
	layout := "2006-1-2"
	if parts := yearLast.FindStringSubmatch(text); parts != nil {
		layout = cmp.Or(orderOf(parts), l.usualDateOrder())
		if layout == "" && strings.TrimLeft(parts[1], "0") != strings.TrimLeft(parts[2], "0") {
			l.fail(AmbiguousDate, field)
			return time.Time{}
		}
	}
	for _, clock := range []string{"", " 15:04", " 15:04:05"} {
		at, err := time.ParseInLocation(cmp.Or(layout, dayFirst)+clock, dateMarks.Replace(strings.ReplaceAll(text, "T", " ")), l.zone)
		if err == nil && clock == "" && field == SaleEnds {
			return at.AddDate(0, 0, 1)
		}
		if err == nil {
			return at
		}
	}
	l.fail(NotADate, field)
	return time.Time{}
}

// orderOf returns the one order in which a date can have been written, or "".
func orderOf(parts []string) string {
	first, _ := strconv.Atoi(parts[1])
	second, _ := strconv.Atoi(parts[2])
	switch {
	case first > 12:
		return dayFirst
	case second > 12:
		return monthFirst
	default:
		return ""
	}
}

// usualDateOrder returns that of the table's dates that show theirs, or "" if none does or they disagree.
func (r *reader) usualDateOrder() string {
	if r.dateOrder == nil {
		seen := map[string]bool{}
		for row, err := range r.body {
			if err != nil {
				break // Reading meets it too.
			}
			for _, field := range []Field{SaleStarts, SaleEnds} {
				if parts := yearLast.FindStringSubmatch(row.Cell(r.column(field))); parts != nil {
					seen[orderOf(parts)] = true
				}
			}
		}
		r.dateOrder = new(string)
		switch {
		case seen[dayFirst] && !seen[monthFirst]:
			*r.dateOrder = dayFirst
		case seen[monthFirst] && !seen[dayFirst]:
			*r.dateOrder = monthFirst
		}
	}
	return *r.dateOrder
}
