package reference

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/atomicfile"
	"github.com/variantry/variantry/internal/platform/outage"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Used is Get for a release that the records name, and that therefore exists on some machine.
func (c *Catalog) Used(id string) (*Manifest, error) {
	manifest, err := c.Get(id)
	if c.Shared && problem.CodeOf(err) != "" {
		return nil, outage.ReleaseAwaited
	}
	return manifest, err
}

// Root returns the folder of the releases.
func (c *Catalog) Root() string { return c.root }

// Files lists what the releases consist of, relative to Root: the compiled sources, and then the manifests.
func (c *Catalog) Files() (names []string, err error) {
	for _, folder := range []string{"releases", "sources"} { // a source is there before the manifest that names it
		entries, err := os.ReadDir(filepath.Join(c.root, folder))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		var found []string
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), ".") {
				found = append(found, folder+"/"+entry.Name())
			}
		}
		names = append(found, names...)
	}
	return names, nil
}

// Missing returns the files that a release names and that are not there.
func (c *Catalog) Missing(m *Manifest) (missing []string) {
	need := func(name string) {
		if _, err := os.Stat(c.sourcePath(name)); name != "" && err != nil {
			missing = append(missing, name)
		}
	}
	for assembly, sources := range m.Sources {
		for _, source := range sources {
			need(source.File)
			need(source.ScopeFile)
		}
		for _, name := range m.Products[assembly] {
			need(name)
		}
	}
	return missing
}

func (c *Catalog) agreedPath() string { return filepath.Join(c.root, "agreed.json") }

// Choices returns the releases that are activated here, and those that the other machines were last known to have activated.
func (c *Catalog) Choices() (local, agreed map[genome.Assembly]string, err error) {
	if err := readJSON(c.agreedPath(), &agreed); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	local, err = c.activated()
	return local, agreed, err
}

// Agree activates the releases that all machines have activated.
func (c *Catalog) Agree(chosen map[genome.Assembly]string) error {
	return errors.Join(atomicfile.MkdirAll(c.root), writeJSON(c.activePath(), chosen), writeJSON(c.agreedPath(), chosen))
}
