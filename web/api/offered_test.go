package api_test

import (
	"encoding/json"
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
)

var update = flag.Bool("update", false, "add what the API newly offers to "+offeredFile)

// offeredFile has a line for each thing that a program may rely on. Lines are only ever added.
const offeredFile = "testdata/offered.txt"

// node is a part of the description.
type node map[string]json.RawMessage

// prose is what no program relies on.
var prose = []string{"description", "summary", "examples", "tags", "info"}

// facts flattens a description. A list of named things goes by their names, and any other is a set.
func facts(path string, value json.RawMessage) (lines []string) {
	var members node
	var items []json.RawMessage
	switch {
	case json.Unmarshal(value, &members) == nil:
		for name, member := range members {
			if !slices.Contains(prose, name) || strings.HasSuffix(path, " properties") {
				lines = append(lines, facts(strings.TrimSpace(path+" "+name), member)...)
			}
		}
		if len(lines) == 0 {
			return []string{path}
		}
	case json.Unmarshal(value, &items) == nil:
		for _, item := range items {
			var named struct{ Name string }
			_ = json.Unmarshal(item, &named) // Most have no name.
			lines = append(lines, facts(strings.TrimSpace(path+" "+named.Name), item)...)
		}
	default:
		return []string{path + " = " + string(value)}
	}
	return lines
}

// demand matches a fact that asks something of callers, and captures what it is about.
var demand = regexp.MustCompile(`^(components schemas \w+(?:Input|Patch)) required = ` +
	`|^(paths \S+ \w+) parameters .* required = true` +
	`|^(.*) (?:maxLength|maxItems|maximum|minimum|minItems|pattern) = `)

// breaks returns what was offered and is gone, and the new demands on what was there. A demand may be dropped.
func breaks(offered, now []string) (broken []string) {
	for _, line := range offered {
		if _, kept := slices.BinarySearch(now, line); !kept && !demand.MatchString(line) {
			broken = append(broken, "lost: "+line)
		}
	}
	for _, line := range now {
		if about := demand.FindStringSubmatch(line); about != nil && !slices.Contains(offered, line) &&
			slices.ContainsFunc(offered, func(old string) bool { return strings.HasPrefix(old, about[1]+about[2]+about[3]+" ") }) {
			broken = append(broken, "demanded: "+line)
		}
	}
	return broken
}

func TestTheDescriptionStillOffersAllThatItDid(t *testing.T) {
	description := Empty(t).API.Get("/openapi.json").Body
	factsOf := func(text string) []string {
		return slices.Compact(slices.Sorted(slices.Values(facts("", []byte(text)))))
	}
	now, offered := factsOf(description), strings.FieldsFunc(string(Must(os.ReadFile(offeredFile))), func(r rune) bool { return r == '\n' })
	Equal(t, "breaks", breaks(offered, now), nil)
	if *update && !t.Failed() {
		OK(t, os.WriteFile(offeredFile, []byte(strings.Join(now, "\n")+"\n"), 0o600))
		return
	}
	Equal(t, "what is offered; record new things with -update", offered, now)

	for old, changed := range map[string]string{
		`"external_ref"`: `"ref"`,
		`"/signals"`:     `"/other"`,
		`"integer"`:      `"string"`,
		`"required": [`:  `"required": ["new",`,
	} {
		Equal(t, "a change of "+old+" is noticed", len(breaks(offered, factsOf(strings.ReplaceAll(description, old, changed)))) > 0, true)
	}
}
