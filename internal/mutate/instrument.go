package main

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed switch.go.txt
var switchSource string

// mutant is one changed operator.
type mutant struct {
	id int
	// name stays the same when lines move: file, function, expression and new operator.
	name, place string
	fate        fate
}

// The changes are the five kinds that gremlins makes by default.
var (
	arithmetic = map[token.Token]token.Token{token.ADD: token.SUB, token.SUB: token.ADD, token.MUL: token.QUO, token.QUO: token.MUL, token.REM: token.MUL}
	boundary   = map[token.Token]token.Token{token.LSS: token.LEQ, token.LEQ: token.LSS, token.GTR: token.GEQ, token.GEQ: token.GTR}
	negation   = map[token.Token]token.Token{
		token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
	}
)

// instrumenter rewrites source so that each operator asks the switch what to be.
type instrumenter struct {
	files   *token.FileSet
	info    *types.Info
	mutants []*mutant
	uses    map[string]int // of each name

	// These are of the file in hand.
	source   string
	function string
}

// instrument writes the rewritten packages into scratch, and gives the overlay file that puts them in place.
func instrument(dirs []string, scratch string) (mutants []*mutant, overlay string, err error) {
	in := &instrumenter{files: token.NewFileSet(), uses: map[string]int{}}
	config := types.Config{Importer: importer.ForCompiler(in.files, "source", nil)}
	texts := map[string]string{}
	for _, dir := range dirs {
		pkg, err := build.ImportDir(dir, 0)
		if err != nil {
			return nil, "", err
		}
		var files []*ast.File
		for _, name := range pkg.GoFiles {
			source, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return nil, "", err
			}
			file, err := parser.ParseFile(in.files, dir+"/"+name, source, 0)
			if err != nil {
				return nil, "", err
			}
			files, texts[dir+"/"+name] = append(files, file), string(source)
		}
		in.info = &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
		if _, err := config.Check(dir, in.files, files, in.info); err != nil {
			return nil, "", err
		}
		for _, file := range files {
			path := in.files.File(file.Pos()).Name()
			in.source = texts[path]
			texts[path] = in.source[:in.offset(file.Pos())] + in.rewriteWithin(file) + "\n"
		}
		texts[dir+"/mutant_switch.go"] = "package " + pkg.Name + "\n" + switchSource
	}
	overlay, err = writeOverlay(texts, scratch)
	return in.mutants, overlay, err
}

func writeOverlay(texts map[string]string, scratch string) (string, error) {
	replace := map[string]string{}
	for path, text := range texts {
		replace[path] = filepath.Join(scratch, fmt.Sprint(len(replace), ".go"))
		if err := os.WriteFile(replace[path], []byte(text), 0o666); err != nil {
			return "", err
		}
	}
	text, err := json.Marshal(map[string]any{"Replace": replace})
	overlay := filepath.Join(scratch, "overlay.json")
	return overlay, cmp.Or(err, os.WriteFile(overlay, text, 0o666))
}

func (in *instrumenter) offset(pos token.Pos) int { return in.files.Position(pos).Offset }

func (in *instrumenter) text(from, to token.Pos) string {
	return in.source[in.offset(from):in.offset(to)]
}

// rewriteWithin gives a node's source with its children rewritten.
func (in *instrumenter) rewriteWithin(parent ast.Node) string {
	var children []ast.Node
	ast.Inspect(parent, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl, *ast.BinaryExpr, *ast.UnaryExpr, *ast.IncDecStmt:
			if node != parent {
				children = append(children, node)
				return false
			}
		}
		return true
	})
	slices.SortFunc(children, func(a, b ast.Node) int { return cmp.Compare(a.Pos(), b.Pos()) })
	var text strings.Builder
	done := parent.Pos()
	for _, child := range children {
		text.WriteString(in.text(done, child.Pos()) + in.rewrite(child))
		done = child.End()
	}
	return text.String() + in.text(done, parent.End())
}

func (in *instrumenter) rewrite(node ast.Node) string {
	if expr, ok := node.(ast.Expr); ok && in.info.Types[expr].Value != nil {
		return in.text(node.Pos(), node.End()) // a constant has to stay one
	}
	switch node := node.(type) {
	case *ast.FuncDecl:
		in.function = node.Name.Name
	case *ast.UnaryExpr:
		if node.Op == token.SUB {
			return fmt.Sprintf("mutantNegate(%d, %s)", in.add(node, token.ADD), in.rewrite(node.X))
		}
	case *ast.IncDecStmt:
		opposite := token.INC + token.DEC - node.Tok
		return fmt.Sprintf("%s %c= mutantNegate(-%d, %s(1))", in.rewrite(node.X), node.Tok.String()[0], in.add(node, opposite),
			types.TypeString(in.info.TypeOf(node.X), func(*types.Package) string { return "" }))
	case *ast.BinaryExpr:
		return in.rewriteBinary(node)
	}
	return in.rewriteWithin(node)
}

func (in *instrumenter) rewriteBinary(node *ast.BinaryExpr) string {
	basic, _ := in.info.TypeOf(node.X).Underlying().(*types.Basic)
	isText := basic != nil && basic.Info()&types.IsString != 0
	switch op := node.Op; {
	case op == token.REM:
		return fmt.Sprintf("mutantRemainder(%d, %s, %s)", in.add(node, arithmetic[op]), in.rewrite(node.X), in.rewrite(node.Y))
	case arithmetic[op] != token.ILLEGAL && !isText:
		return fmt.Sprintf("mutantArithmetic(%d, '%s', %s, %s)", in.add(node, arithmetic[op]), op, in.rewrite(node.X), in.rewrite(node.Y))
	case boundary[op] != token.ILLEGAL:
		return fmt.Sprintf("(mutantOn(%d) != mutantOrder(%d, %t, %t, %s, %s))", in.add(node, negation[op]), in.add(node, boundary[op]),
			op == token.LSS || op == token.LEQ, op == token.LEQ || op == token.GEQ, in.rewrite(node.X), in.rewrite(node.Y))
	case negation[op] != token.ILLEGAL:
		return fmt.Sprintf("(mutantOn(%d) != (%s))", in.add(node, negation[op]), in.rewriteWithin(node))
	}
	return in.rewriteWithin(node)
}

// add makes a mutant in which the node has another operator, and returns its id.
func (in *instrumenter) add(node ast.Node, operator token.Token) int {
	position := in.files.Position(node.Pos())
	name := fmt.Sprintf("%s %s: %s  to %s", position.Filename, in.function, strings.Join(strings.Fields(in.text(node.Pos(), node.End())), " "), operator)
	if in.uses[name]++; in.uses[name] > 1 {
		name += fmt.Sprintf(" (%d)", in.uses[name])
	}
	in.mutants = append(in.mutants, &mutant{id: len(in.mutants) + 1, name: name, place: fmt.Sprintf("%s:%d", position.Filename, position.Line)})
	return len(in.mutants)
}
