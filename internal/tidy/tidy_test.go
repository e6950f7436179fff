// Package tidy tests the form of the project's code, where no linter does.
package tidy

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
	"unicode/utf8"

	. "semel/internal/testkit"
)

const (
	maxLineLength  = 140
	maxFolderFiles = 28

	// actionsFolder has a file for each action. They share the outcome in the making, which no other package may touch.
	actionsFolder = "orders"
)

var project = os.DirFS("../..")

// writtenFiles returns the paths of the Go and templ files that are not generated.
func writtenFiles(t *testing.T) (paths []string) {
	t.Helper()
	OK(t, fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case path.Ext(name) == ".templ", path.Ext(name) == ".go" && !strings.HasSuffix(name, "_templ.go"):
			paths = append(paths, name)
		}
		return nil
	}))
	Equal(t, "there are files", len(paths) > 0, true)
	return paths
}

func TestAFolderShowsItsSubjectAtAGlance(t *testing.T) {
	files := map[string]int{}
	for _, name := range writtenFiles(t) {
		if !strings.HasSuffix(name, "_test.go") {
			files[path.Dir(name)]++
		}
	}
	for folder, count := range files {
		if count > maxFolderFiles && folder != actionsFolder {
			t.Errorf("%s has %d source files. Give a subject its own folder.", folder, count)
		}
	}
}

func TestALineIsShortAndHasOneStatement(t *testing.T) {
	for _, name := range writtenFiles(t) {
		if path.Ext(name) != ".go" {
			continue
		}
		source := Must(fs.ReadFile(project, name))
		positions := token.NewFileSet()
		file := Must(parser.ParseFile(positions, name, source, 0))
		lineOf := func(node ast.Node) int { return positions.Position(node.Pos()).Line }
		tagged := map[int]bool{} // A field's tag cannot be broken.
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.Field:
				tagged[lineOf(node)] = tagged[lineOf(node)] || node.Tag != nil
			case *ast.IfStmt:
				if first, assigns := node.Init.(*ast.AssignStmt); assigns && first.Tok != token.DEFINE && first.Tok != token.ASSIGN {
					t.Errorf("%s:%d computes in a condition", name, lineOf(node))
				}
			case *ast.BlockStmt:
				for i := 1; i < len(node.List); i++ {
					if lineOf(node.List[i]) == lineOf(node.List[i-1]) {
						t.Errorf("%s:%d has two statements", name, lineOf(node.List[i]))
					}
				}
			}
		}
		for i, line := range strings.Split(string(source), "\n") {
			if length := utf8.RuneCountInString(line); length > maxLineLength && !tagged[i+1] {
				t.Errorf("%s:%d has %d characters", name, i+1, length)
			}
		}
	}
}
