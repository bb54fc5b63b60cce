package account

import (
	"bufio"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/variantry/variantry/internal/platform/problem"
)

// The bounds of a password's length, in characters.
const (
	minPasswordLength = 12
	maxPasswordLength = 256
)

func checkPassword(password string) error {
	length := utf8.RuneCountInString(password)
	if length < minPasswordLength || length > maxPasswordLength || !strings.ContainsFunc(password, unicode.IsUpper) ||
		!strings.ContainsFunc(password, unicode.IsLower) || !strings.ContainsFunc(password, unicode.IsDigit) {
		return problem.Invalid("weak_password_error",
			"A password has %d to %d characters, with an upper-case letter, a lower-case letter and a digit.", minPasswordLength, maxPasswordLength)
	}
	return nil
}

// PasswordList holds common or breached passwords, in lower case.
type PasswordList map[string]bool

// ReadPasswordList reads a password from each line. It keeps only those that are long enough to be chosen.
func ReadPasswordList(file io.Reader) (PasswordList, error) {
	list, lines := PasswordList{}, bufio.NewScanner(file)
	for lines.Scan() {
		if password := strings.TrimPrefix(lines.Text(), "\uFEFF"); utf8.RuneCountInString(password) >= minPasswordLength {
			list[strings.ToLower(password)] = true
		}
	}
	return list, lines.Err()
}

// check refuses a password that breaks the rules, or is on the list.
func (l PasswordList) check(password string) error {
	err := checkPassword(password)
	if err == nil && l[strings.ToLower(password)] {
		return problem.Invalid("common_password_error", "That password is too well known. Choose another.")
	}
	return err
}

// RandomPassword returns a password that meets the rules, from letters and digits that are hard to confuse.
func RandomPassword() string {
	for {
		text := rand.Text()
		if password := text[:6] + "-" + strings.ToLower(text[6:12]+"-"+text[12:18]); checkPassword(password) == nil {
			return password
		}
	}
}

// cost is argon2id's work. A stored hash carries its own, so the cost of new ones can be raised.
type cost struct {
	memoryKiB, passes uint32
	lanes             uint8
}

// currentCost is one of the settings that OWASP's Password Storage Cheat Sheet recommends.
var currentCost = cost{memoryKiB: 19 * 1024, passes: 2, lanes: 1}

const costFormat = "m=%d,t=%d,p=%d"

// hashing bounds the memory that a burst of sign-ins can take.
var hashing = make(chan struct{}, 4)

func (c cost) derive(password string, salt []byte) []byte {
	hashing <- struct{}{}
	defer func() { <-hashing }()
	return argon2.IDKey(norm.NFC.Bytes([]byte(password)), salt, c.passes, c.memoryKiB, c.lanes, 32)
}

// hashPassword returns a hash in the PHC string format.
func hashPassword(password string) string {
	salt, encode := []byte(rand.Text()), base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s", argon2.Version,
		currentCost.memoryKiB, currentCost.passes, currentCost.lanes, encode(salt), encode(currentCost.derive(password, salt)))
}

// passwordMatches takes as long for an empty hash, which is that of a user who does not exist, as for a real one.
func passwordMatches(password, hash string) bool {
	stored := currentCost
	var salt, expected []byte
	if parts := strings.Split(hash, "$"); len(parts) == 6 {
		_, _ = fmt.Sscanf(parts[3], costFormat, &stored.memoryKiB, &stored.passes, &stored.lanes)
		salt, _ = base64.RawStdEncoding.DecodeString(parts[4])
		expected, _ = base64.RawStdEncoding.DecodeString(parts[5])
	}
	return subtle.ConstantTimeCompare(stored.derive(password, salt), expected) == 1
}
