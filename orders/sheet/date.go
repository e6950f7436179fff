package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"semel/orders/check"
	"semel/orders/fold"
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

// DayOrder says whether a date such as 03/04/2026 has its day or its month first.
type DayOrder string

// The answers.
const (
	DayFirst   DayOrder = "day-first"
	MonthFirst DayOrder = "month-first"
)

var (
	clockTime  = regexp.MustCompile(`[ t,]+\d\d?[:.]\d\d(?:[:.]\d.*| ?[ap]m|z|\+.*)?$`)
	datePart   = regexp.MustCompile(`\d+|[a-z]+`)
	monthNames = [][]string{
		strings.Fields("gen feb mar apr mag giu lug ago set ott nov dic"), strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec"),
	}
)

// parseDay reads a day in any usual spelling. The order counts only where the text leaves it open. It returns the zero time for no day.
func parseDay(text string, order DayOrder) time.Time {
	text = fold.Text(shorten(text))
	if day := clockTime.ReplaceAllString(text, ""); len(datePart.FindAllString(day, -1)) == 3 {
		text = day
	}
	parts, layouts := datePart.FindAllString(text, 4), []string{"2006-1-2", "20060102"}
	if serial, err := strconv.Atoi(plainCode(text)); err == nil && serial > 36_525 && serial < 73_050 {
		return time.Date(1899, time.December, 30+serial, 0, 0, 0, 0, time.UTC) // as a spreadsheet counts this century's days
	}
	for i, part := range parts {
		for _, names := range monthNames {
			if month := slices.Index(names, part[:min(len(part), 3)]); month >= 0 {
				parts[i] = strconv.Itoa(month + 1)
				order = DayFirst
				if i == 0 {
					order = MonthFirst
				}
			}
		}
	}
	if order == MonthFirst {
		layouts = append(layouts, monthFirst, "1-2-06")
	} else {
		layouts = append(layouts, dayFirst, "2-1-06")
	}
	for _, layout := range layouts {
		if day, err := time.Parse(layout, strings.Join(parts, "-")); err == nil && day.Year() >= check.FirstPaymentYear {
			return day
		}
	}
	return time.Time{}
}

// dayOrderOf returns the order in which a column's dates are written, or "" if that is in doubt.
// Where both fit, it is Europe's, unless the other has the dates lie closer together, as a statement's do.
func dayOrderOf(rows table, column int) DayOrder {
	type reading struct {
		count       int
		first, last time.Time
	}
	readings := map[DayOrder]*reading{DayFirst: {}, MonthFirst: {}}
	for row, err := range rows {
		if err != nil {
			break // It is reported when the rows are read.
		}
		for order, r := range readings {
			if day := parseDay(row.Cell(column), order); !day.IsZero() {
				r.count++
				r.first = slices.MinFunc([]time.Time{cmp.Or(r.first, day), day}, time.Time.Compare)
				r.last = slices.MaxFunc([]time.Time{r.last, day}, time.Time.Compare)
			}
		}
	}
	switch byDay, byMonth := readings[DayFirst], readings[MonthFirst]; {
	case byMonth.count > byDay.count:
		return MonthFirst
	case byMonth.count == byDay.count && byMonth.last.Sub(byMonth.first) < byDay.last.Sub(byDay.first):
		return ""
	default:
		return DayFirst
	}
}
