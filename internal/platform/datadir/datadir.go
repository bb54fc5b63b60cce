// Package datadir lays out the data folder, which holds all that an installation stores.
package datadir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/variantry/variantry/internal/platform/atomicfile"
)

// Dir is the absolute path of a data folder.
type Dir string

// Create makes the folder, private to its owner, if it is not there.
func Create(path string) (Dir, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if err := atomicfile.MkdirAll(absolute); err != nil {
		return "", fmt.Errorf("cannot make the data folder: %w", err)
	}
	return Dir(absolute), nil
}

// Database returns the path of the SQLite file.
func (d Dir) Database() string { return filepath.Join(string(d), "variantry.db") }

// Files returns the folder of the file store.
func (d Dir) Files() string { return filepath.Join(string(d), "files") }

// Cache returns the folder of local copies of an object store's files.
func (d Dir) Cache() string { return filepath.Join(string(d), "cache") }

// Occurrences returns the folder of the occurrence index, which is made again if it is lost.
func (d Dir) Occurrences() string { return filepath.Join(string(d), "occurrences") }

// Pipelines returns the folder of read pipelines that are under way, or that failed and can go on.
func (d Dir) Pipelines() string { return filepath.Join(string(d), "pipelines") }

// Backups returns the folder of the copies of the records from before each upgrade.
func (d Dir) Backups() string { return filepath.Join(string(d), "backups") }

// Free returns the bytes that the folder's disk has left.
func (d Dir) Free() (int64, error) {
	var disk syscall.Statfs_t
	err := syscall.Statfs(string(d), &disk)
	return int64(float64(disk.Bavail) * float64(disk.Bsize)), err
}

// Temp returns the folder of the server's unfinished files.
func (d Dir) Temp() string { return filepath.Join(string(d), "tmp") }

// Lock claims the folder for one server and clears what an earlier one left unfinished. The system frees the claim
// when the process ends, however it ends.
func (d Dir) Lock() (unlock func() error, err error) {
	lock := flock.New(filepath.Join(string(d), "server.lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock the data folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("another server is using the data folder %s", d)
	}
	if err := errors.Join(os.RemoveAll(d.Temp()), os.Mkdir(d.Temp(), 0o700)); err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return lock.Unlock, nil
}
