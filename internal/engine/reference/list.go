package reference

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/format/tsv"
	"github.com/variantry/variantry/internal/genome"
)

// ListName is the name of the source list in a folder of reference data.
const ListName = "SOURCES.tsv"

// listed is one row of a source list.
type listed struct {
	Source
	assembly        genome.Assembly // empty for "any"
	path, scopePath string
}

func readList(folder string) ([]listed, error) {
	path := filepath.Join(folder, ListName)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s in %s", ListName, folder)
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var rows []listed
	err = tsv.Each(file, []string{"kind", "assembly", "name", "version", "location", "scope"}, func(cells tsv.Row) error {
		row, err := parseListed(cells, folder)
		rows = append(rows, row)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rows, nil
}

func parseListed(cells tsv.Row, folder string) (row listed, err error) {
	for _, column := range []string{"kind", "assembly", "name", "version", "location", "scope"} {
		if cells.Get(column) == "" {
			return row, fmt.Errorf("the %s column is empty", column)
		}
	}
	resolve := func(location string) string {
		if filepath.IsAbs(location) || strings.Contains(location, "://") {
			return location
		}
		return filepath.Join(folder, filepath.FromSlash(location))
	}
	row.Kind, row.Name, row.Version = strings.ToLower(cells.Get("kind")), cells.Get("name"), cells.Get("version")
	if !slices.Contains(compiledKinds, row.Kind) && !slices.Contains(unusedKinds, row.Kind) {
		return row, fmt.Errorf("there is no kind %q: use one of %s, or put # in front of the line", row.Kind, strings.Join(compiledKinds, ", "))
	}
	row.path = resolve(cells.Get("location"))
	if row.Scope = Scope(strings.ToLower(cells.Get("scope"))); row.Scope != Complete && row.Scope != Partial {
		row.Scope, row.scopePath = InRegions, resolve(cells.Get("scope"))
	}
	if !strings.EqualFold(cells.Get("assembly"), "any") {
		row.assembly, err = genome.ParseAssembly(cells.Get("assembly"))
	}
	return row, err
}
