package blob

import (
	"context"
	"crypto/md5"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/variantry/variantry/internal/platform/atomicfile"
)

// Folder is a Store on a local disk.
type Folder struct{ root, tempDir string }

// NewFolder keeps files below root. Unfinished ones wait in tempDir, which must be on the same file system.
func NewFolder(root, tempDir string) (*Folder, error) {
	return &Folder{root, tempDir}, atomicfile.MkdirAll(root)
}

func (f *Folder) path(key string) string { return filepath.Join(f.root, filepath.FromSlash(key)) }

func (f *Folder) partsDir(id string) string { return filepath.Join(f.root, "parts", id) }

// Put implements Store.
func (f *Folder) Put(_ context.Context, key string, fill func(io.Writer) error) (string, error) {
	if err := atomicfile.MkdirAll(filepath.Dir(f.path(key))); err != nil {
		return "", err
	}
	hash := sha256.New()
	err := atomicfile.WriteVia(f.tempDir, f.path(key), func(out io.Writer) error { return fill(io.MultiWriter(out, hash)) })
	return hex.EncodeToString(hash.Sum(nil)), err
}

// Open implements Store.
func (f *Folder) Open(_ context.Context, key string) (io.ReadSeekCloser, error) {
	return os.Open(f.path(key))
}

// LocalPath implements Store.
func (f *Folder) LocalPath(_ context.Context, key string) (string, func(), error) {
	return f.path(key), func() {}, nil
}

// LocalRoot implements Store.
func (f *Folder) LocalRoot() string { return f.root }

// Delete implements Store.
func (f *Folder) Delete(_ context.Context, key string) error {
	if err := os.Remove(f.path(key)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Walk implements Store.
func (f *Folder) Walk(ctx context.Context, visit func(Info) error) error {
	return fs.WalkDir(os.DirFS(f.root), ".", func(key string, entry fs.DirEntry, err error) error {
		if err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		} else if key == "parts" {
			return fs.SkipDir
		}
		if info, gone := entry.Info(); gone == nil && !entry.IsDir() {
			return visit(Info{key, info.Size(), info.ModTime()})
		}
		return nil
	})
}

// BeginParts implements Store.
func (f *Folder) BeginParts(context.Context, string) (string, error) {
	id := rand.Text()
	return id, atomicfile.MkdirAll(f.partsDir(id))
}

// PutPart implements Store.
func (f *Folder) PutPart(_ context.Context, id string, number int, fill func(io.Writer) error) error {
	return atomicfile.WriteVia(f.tempDir, filepath.Join(f.partsDir(id), strconv.Itoa(number)), fill)
}

// PartAddress implements Store.
func (*Folder) PartAddress(context.Context, string, int, time.Duration) (string, error) {
	return "", nil
}

// Parts implements Store.
func (f *Folder) Parts(_ context.Context, id string) ([]int, error) {
	entries, err := os.ReadDir(f.partsDir(id))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	numbers := []int{}
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers, nil
}

// JoinParts implements Store.
func (f *Folder) JoinParts(ctx context.Context, key, id string, md5s []string) (string, error) {
	return f.Put(ctx, key, func(out io.Writer) error {
		for i, expected := range md5s {
			if err := errors.Join(ctx.Err(), f.copyPart(out, id, i+1, expected)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (f *Folder) copyPart(out io.Writer, id string, number int, expectedMD5 string) error {
	part, err := os.Open(filepath.Join(f.partsDir(id), strconv.Itoa(number)))
	if errors.Is(err, fs.ErrNotExist) {
		return PartMismatchError(number)
	} else if err != nil {
		return err
	}
	defer func() { _ = part.Close() }()
	hash := md5.New()
	if _, err := io.Copy(io.MultiWriter(out, hash), part); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != expectedMD5 {
		return PartMismatchError(number)
	}
	return nil
}

// DropParts implements Store.
func (f *Folder) DropParts(_ context.Context, id string) error { return os.RemoveAll(f.partsDir(id)) }
