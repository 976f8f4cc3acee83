package main

import (
	"cmp"
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
)

// comments finds the doc comments of struct fields in their source.
type comments struct {
	// packages holds, by import path, the comment of each "Type.Field".
	packages map[string]map[string]string
	err      error
}

func (c *comments) describe(owner reflect.Type, field string) string {
	path := owner.PkgPath()
	if path == "" {
		return "" // an unnamed struct
	}
	if c.packages[path] == nil {
		c.packages[path] = map[string]string{}
		c.err = errors.Join(c.err, readPackage(path, c.packages[path]))
	}
	return withKeys(c.packages[path][owner.Name()+"."+field], owner)
}

func readPackage(path string, docs map[string]string) error {
	pkg, err := build.Import(path, ".", 0)
	if err != nil {
		return err
	}
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(pkg.Dir, name), nil, parser.ParseComments)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				readStruct(spec, docs)
			}
		}
	}
	return nil
}

func readStruct(spec *ast.TypeSpec, docs map[string]string) {
	structure, ok := spec.Type.(*ast.StructType)
	if !ok {
		return
	}
	above := ""
	for _, field := range structure.Fields.List {
		text := strings.Join(strings.Fields(cmp.Or(field.Doc.Text(), field.Comment.Text())), " ")
		above = cmp.Or(text, above)
		for _, name := range field.Names {
			// One comment may cover several fields: "Min and Max bound ...".
			if text != "" || strings.Contains(above, name.Name) {
				docs[spec.Name.Name+"."+name.Name] = above
			}
		}
	}
}

var (
	// A comment's subject is a list of field names. Later on, a single capitalised word may be prose.
	fieldNames = regexp.MustCompile(`^\w+((, | and | or )[A-Z]\w*)*|\b[A-Z]\w*([a-z][A-Z]|[A-Z][a-z])\w*`)
	word       = regexp.MustCompile(`\w+`)
)

// withKeys replaces the names of owner's fields by their keys.
func withKeys(comment string, owner reflect.Type) string {
	return fieldNames.ReplaceAllStringFunc(comment, func(names string) string {
		return word.ReplaceAllStringFunc(names, func(name string) string {
			field, _ := owner.FieldByName(name)
			key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
			return cmp.Or(key, name)
		})
	})
}
