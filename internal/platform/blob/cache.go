package blob

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/variantry/variantry/internal/platform/atomicfile"
)

// cache keeps local copies of files. Past its limit it removes those that nobody holds, the least recently used first.
type cache struct {
	dir, tempDir string
	limit        int64

	mutex   sync.Mutex
	entries []*entry // the most recently used last
}

type entry struct {
	// key is empty once the copy is out of date.
	key, path string
	holders   int
	size      int64

	fetching sync.Mutex
	fetched  bool
}

// newCache starts empty, because an earlier server's copies could be of another bucket.
func newCache(dir, tempDir string, limit int64) (*cache, error) {
	return &cache{dir: dir, tempDir: tempDir, limit: limit}, errors.Join(os.RemoveAll(dir), atomicfile.MkdirAll(dir))
}

func (c *cache) hold(key string, fetch func(io.Writer) error) (string, func(), error) {
	e := &entry{key: key, path: filepath.Join(c.dir, rand.Text()+path.Ext(key))}
	c.change(func() {
		if i := slices.IndexFunc(c.entries, func(e *entry) bool { return e.key == key }); i >= 0 {
			e = c.entries[i]
			c.entries = slices.Delete(c.entries, i, i+1)
		}
		c.entries = append(c.entries, e)
		e.holders++
	})
	release := sync.OnceFunc(func() { c.change(func() { e.holders-- }) })
	e.fetching.Lock()
	defer e.fetching.Unlock()
	if !e.fetched {
		err := atomicfile.WriteVia(c.tempDir, e.path, fetch)
		info, statErr := os.Stat(e.path)
		if err != nil || statErr != nil {
			release()
			return "", nil, errors.Join(err, statErr)
		}
		e.fetched = true
		c.change(func() { e.size = info.Size() })
	}
	return e.path, release, nil
}

func (c *cache) forget(outdated func(key string) bool) {
	c.change(func() {
		for _, e := range c.entries {
			if outdated(e.key) {
				e.key = ""
			}
		}
	})
}

// change makes a change under the lock, and then removes what has to go.
func (c *cache) change(apply func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	apply()
	var total int64
	for _, e := range c.entries {
		total += e.size
	}
	c.entries = slices.DeleteFunc(c.entries, func(e *entry) bool {
		if e.holders > 0 || (e.key != "" && e.size > 0 && total <= c.limit) {
			return false
		}
		total -= e.size
		_ = os.Remove(e.path) // the next start clears what is left
		return true
	})
}
