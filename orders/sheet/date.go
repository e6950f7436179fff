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

// moment reads when a sale starts or ends. An end without a time includes that whole day.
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
	layout = cmp.Or(layout, dayFirst)
	text = dateMarks.Replace(strings.ReplaceAll(text, "T", " "))
	for _, clock := range []string{"", " 15:04", " 15:04:05"} {
		at, err := time.ParseInLocation(layout+clock, text, l.zone)
		if err != nil {
			continue
		}
		if clock == "" && field == SaleEnds {
			return at.AddDate(0, 0, 1)
		}
		return at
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

// usualDateOrder returns the order of day and month in the table's unambiguous dates, or "" if it has none or they disagree.
func (r *reader) usualDateOrder() string {
	if r.dateOrder == nil {
		r.dateOrder = new(r.findDateOrder())
	}
	return *r.dateOrder
}

func (r *reader) findDateOrder() string {
	seen := map[string]bool{}
	for row, err := range r.body {
		if err != nil {
			break // The error is reported when the rows are read.
		}
		for _, field := range []Field{SaleStarts, SaleEnds} {
			if parts := yearLast.FindStringSubmatch(row.Cell(r.column(field))); parts != nil {
				seen[orderOf(parts)] = true
			}
		}
	}
	switch {
	case seen[dayFirst] == seen[monthFirst]:
		return ""
	case seen[dayFirst]:
		return dayFirst
	default:
		return monthFirst
	}
}
