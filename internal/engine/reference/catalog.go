package reference

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/atomicfile"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Catalog is the releases of one data folder. It looks at the disk on every call, so a running server sees a release
// that a command has just installed.
type Catalog struct {
	// Shared means that other machines install releases too, which reach this one a little later.
	Shared bool

	root   string
	mutex  sync.Mutex
	opened map[string]*Release
}

// NewCatalog returns the catalog of a data folder, which need not exist yet.
func NewCatalog(dataDir string) *Catalog {
	return &Catalog{root: filepath.Join(dataDir, "reference"), opened: map[string]*Release{}}
}

func (c *Catalog) manifestDir() string        { return filepath.Join(c.root, "releases") }
func (c *Catalog) sourcePath(f string) string { return filepath.Join(c.root, "sources", f) }
func (c *Catalog) activePath() string         { return filepath.Join(c.root, "active.json") }

// Manifests is a list of releases, oldest first.
type Manifests []*Manifest

// List returns every release.
func (c *Catalog) List() (Manifests, error) {
	entries, err := os.ReadDir(c.manifestDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var manifests Manifests
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		manifest := &Manifest{}
		if err := readJSON(filepath.Join(c.manifestDir(), entry.Name()), manifest); err != nil {
			return nil, err
		}
		if manifest.Format > manifestFormat {
			return nil, fmt.Errorf("release %s was built by a newer version of Variantry", manifest.ID)
		}
		manifests = append(manifests, manifest)
	}
	slices.SortFunc(manifests, func(a, b *Manifest) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID)) })
	return manifests, nil
}

// Find returns the first release that matches, or nil.
func (m Manifests) Find(matches func(*Manifest) bool) *Manifest {
	if i := slices.IndexFunc(m, matches); i >= 0 {
		return m[i]
	}
	return nil
}

// Get returns a release by its id.
func (c *Catalog) Get(id string) (*Manifest, error) {
	manifests, err := c.List()
	if err != nil {
		return nil, err
	}
	if manifest := manifests.Find(func(m *Manifest) bool { return m.ID == id }); manifest != nil {
		return manifest, nil
	}
	return nil, problem.Invalid("unknown_release_error", "There is no reference release %q.", id).With("release", id)
}

// Active returns the installation's release for real samples of an assembly: the one last activated, or else the first
// one installed. It returns nil if there is none.
func (c *Catalog) Active(assembly genome.Assembly) (*Manifest, error) {
	chosen, err := c.activated()
	if err != nil {
		return nil, err
	}
	if id := chosen[assembly]; id != "" {
		return c.Get(id)
	}
	manifests, err := c.List()
	return manifests.Find(func(m *Manifest) bool { return !m.Synthetic && m.Holds(assembly) }), err
}

// Activate makes a release the active one for the assemblies that it holds.
func (c *Catalog) Activate(id string) error {
	manifest, err := c.Get(id)
	if err != nil {
		return err
	}
	if manifest.Synthetic {
		return fmt.Errorf("release %s is synthetic: it annotates invented samples only", id)
	}
	chosen, err := c.activated()
	if err != nil {
		return err
	}
	for _, assembly := range manifest.Assemblies() {
		chosen[assembly] = id
	}
	return writeJSON(c.activePath(), chosen)
}

func (c *Catalog) activated() (map[genome.Assembly]string, error) {
	chosen := map[genome.Assembly]string{}
	if err := readJSON(c.activePath(), &chosen); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return chosen, nil
}

// Choose returns the release for a sample. A real sample never gets the synthetic release, nor an invented sample a
// real one. siteChoice, if not empty, takes the place of the active release.
func (c *Catalog) Choose(assembly genome.Assembly, invented bool, siteChoice string) (*Manifest, error) {
	manifests, err := c.List()
	if err != nil {
		return nil, err
	}
	slices.Reverse(manifests)
	synthetic := manifests.Find(func(m *Manifest) bool { return m.Synthetic })
	switch {
	case invented && synthetic == nil:
		return nil, problem.Invalid("synthetic_sample_error",
			"This is an invented sample, and the synthetic release that it belongs to is not installed.")
	case invented && !synthetic.Holds(assembly):
		found := synthetic.Assemblies()[0]
		return nil, problem.Invalid("assembly_mismatch_error", "This invented sample is of %s, not %s.", found, assembly).
			With("chosen", assembly).With("found", found)
	case invented:
		return synthetic, nil
	case siteChoice != "":
		return c.Get(siteChoice)
	}
	if active, err := c.Active(assembly); err != nil || active != nil {
		return active, err
	}
	const install = "Install real data with: variantry reference install (or, from files, variantry reference install --from FOLDER)"
	if synthetic != nil {
		return nil, problem.Invalid("synthetic_release_error",
			"There is no real reference data for %s, and the synthetic release never annotates a real sample. %s",
			assembly, install).With("assembly", assembly)
	}
	return nil, problem.Invalid("no_reference_error", "There is no reference data for %s. %s", assembly, install).
		With("assembly", assembly)
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func writeJSON(path string, value any) error {
	return atomicfile.Write(path, func(out io.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}
