// Package secret encrypts what the records must keep and be able to read back, such as the seeds of two-factor codes.
package secret

import (
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/variantry/variantry/internal/platform/atomicfile"
)

// The key is in Variable or else in the data folder's FileName.
const (
	Variable = "VARIANTRY_SECRET_KEY"
	FileName = "secret.key"
)

const (
	minKeyLength = 32
	version      = "v1:"
)

// ErrUnreadable means that a secret was sealed with another key or for another purpose, or was changed.
var ErrUnreadable = errors.New("a stored secret cannot be read: it was encrypted with another " + Variable + " or " + FileName)

// Box encrypts with AES-256-GCM.
type Box struct{ aead cipher.AEAD }

// Load returns the box of an installation, and makes its key if it has none. The caller holds the data folder's lock.
func Load(dataDir string) (Box, error) {
	if key := os.Getenv(Variable); key != "" {
		return New(key)
	}
	path := filepath.Join(dataDir, FileName)
	key, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		key = []byte(rand.Text() + rand.Text() + "\n")
		err = atomicfile.Write(path, func(file io.Writer) error {
			_, err := file.Write(key)
			return err
		})
	}
	if err != nil {
		return Box{}, fmt.Errorf("reading the secret key: %w", err)
	}
	return New(string(key))
}

// New returns the box of a key, which is random text.
func New(key string) (Box, error) {
	if key = strings.TrimSpace(key); len(key) < minKeyLength {
		return Box{}, fmt.Errorf("the key in %s or %s needs at least %d random characters", Variable, FileName, minKeyLength)
	}
	derived, err := hkdf.Key(sha256.New, []byte(key), nil, "variantry secrets", 32)
	block, blockErr := aes.NewCipher(derived)
	if err = cmp.Or(err, blockErr); err != nil {
		return Box{}, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return Box{aead}, err
}

// Seal encrypts a secret. It opens only for the same purpose, which should name its owner, so it cannot be moved to another row.
func (b Box) Seal(purpose, secret string) string {
	return version + base64.RawURLEncoding.EncodeToString(b.aead.Seal(nil, nil, []byte(secret), []byte(purpose)))
}

// Open undoes Seal.
func (b Box) Open(purpose, sealed string) (string, error) {
	text, known := strings.CutPrefix(sealed, version)
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err == nil {
		data, err = b.aead.Open(nil, nil, data, []byte(purpose))
	}
	if !known || err != nil {
		return "", ErrUnreadable
	}
	return string(data), nil
}
