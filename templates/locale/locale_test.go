package locale

import (
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/nicksnyder/go-i18n/v2/i18n"

	. "semel/internal/testkit"
	"semel/orders/sheet"
	"semel/orders/tax"
)

// placeholders returns, for each message of a language, the placeholders in it.
func placeholders(code string) map[string][]string {
	found := map[string][]string{}
	for _, name := range fileNames(code) {
		file := Must(i18n.ParseMessageFileBytes(Must(catalogues.ReadFile(name)), name, map[string]i18n.UnmarshalFunc{"toml": toml.Unmarshal}))
		for _, message := range file.Messages {
			found[message.ID] = slices.Sorted(slices.Values(regexp.MustCompile(`{{.*?}}`).FindAllString(message.Other, -1)))
		}
	}
	return found
}

func TestEveryLanguageHasEveryMessage(t *testing.T) {
	t.Parallel()
	for _, l := range All()[1:] {
		Equal(t, l.Code, placeholders(l.Code), placeholders("en"))
	}
}

func TestEveryPluralHasItsForms(t *testing.T) {
	t.Parallel()
	for _, l := range All() {
		for id, names := range placeholders(l.Code) {
			for _, count := range []int64{0, 1, 2, 1_000_000} {
				if slices.Contains(names, "{{.PluralCount}}") && l.Count(id, count) == id {
					t.Errorf("%s lacks a form of %s for %d", l.Code, id, count)
				}
			}
		}
	}
}

func TestEveryMessageThatAPageNamesExists(t *testing.T) {
	t.Parallel()
	ids := slices.Collect(maps.Keys(placeholders("en")))
	use := regexp.MustCompile(`(Locale)?\.(?:T|With|Count|priced|spelled)\("([a-z_.]+)"[,)]`)
	hasPages := regexp.MustCompile(`^(templates|web|internal/demo)/`)
	project, named := os.DirFS("../.."), 0
	OK(t, fs.WalkDir(project, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || !hasPages.MatchString(path) {
			return err
		}
		for _, match := range use.FindAllStringSubmatch(string(Must(fs.ReadFile(project, path))), -1) {
			named++
			id := match[2]
			if strings.Contains(path, "/admin/") && match[1] == "" {
				id = "admin." + id
			}
			Equal(t, path+" names "+id, slices.Contains(ids, id), true)
		}
		return nil
	}))
	Equal(t, "the pages were found", named > 50, true)
}

func TestEachLanguageHasItsSpelling(t *testing.T) {
	t.Parallel()
	for code, want := range map[string][]string{
		"en": {"€12,345.06", "5.5%", "2 March 2026, 10:00", "Germany"},
		"it": {"12.345,06\u00a0€", "5,5%", "02/03/2026 alle 10:00", "Germania"},
	} {
		l, _ := ByCode(code)
		got := []string{Must(l.Money(12_345_06, "EUR")), l.Percent(5_50), Must(l.Time(new(Clock).Now(), "Europe/Rome")), l.Country("DE")}
		Equal(t, code, got, want)
	}
	italian, _ := ByCode("it")
	Equal(t, "countries by name", italian.SortCountries([]string{"HU", "IT"}), []string{"IT", "HU"})
}

func TestEveryCountryHasAName(t *testing.T) {
	t.Parallel()
	for _, l := range All() {
		unnamed := slices.DeleteFunc(slices.Clone(tax.Countries()), func(code string) bool { return l.Country(code) != "" })
		Equal(t, "countries without a name", unnamed, []string{})
	}
	Equal(t, "the Vatican is listed", slices.Contains(tax.Countries(), "VA"), true)
	Equal(t, "the Soviet Union is listed", slices.Contains(tax.Countries(), "SU"), false)
}

func TestEveryCauseOfAFilesProblemHasItsWords(t *testing.T) {
	t.Parallel()
	causes := regexp.MustCompile(`Cause = "(\w+)"`).FindAllSubmatch(Must(os.ReadFile("../../orders/sheet/problem.go")), -1)
	Equal(t, "the causes were found", len(causes) > 30, true)
	for _, match := range causes {
		cause := string(match[1])
		Equal(t, cause+" in the admin", All()[0].Has("admin.file."+cause), true)
		Equal(t, cause+" on the command line", (&sheet.Problem{Cause: sheet.Cause(cause)}).Error() != "", true)
	}
}
