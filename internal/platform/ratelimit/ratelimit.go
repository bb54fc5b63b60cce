// Package ratelimit counts attempts in the database, so that a limit holds across servers and restarts.
package ratelimit

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"net/http"
	"time"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Code is that of the problem with which a limit refuses.
const Code = "rate_limit_error"

// Limit allows each subject, such as a user or an address, Most attempts within Per of the first.
type Limit struct {
	Name string
	Most int
	Per  time.Duration
}

// key is a hash, because what was typed as a username can be a password.
func (l Limit) key(subject any) string {
	sum := sha256.Sum256(fmt.Append(nil, l.Name, "\x00", subject))
	return hex.EncodeToString(sum[:])
}

// Take counts an attempt, and refuses it with status 429 if it is one too many. In a transaction, it counts only if that commits.
func (l Limit) Take(ctx context.Context, conn database.Conn, subject any) error {
	var row struct {
		Used int
		Ends database.Time `db:"ends_at"`
	}
	now := database.Now()
	err := conn.Get(ctx, &row, `
		INSERT INTO rate_limits (subject_hash, used, ends_at) VALUES (?, 1, ?)
		ON CONFLICT (subject_hash) DO UPDATE SET
			used = CASE WHEN rate_limits.ends_at <= ? THEN 1 ELSE rate_limits.used + 1 END,
			ends_at = CASE WHEN rate_limits.ends_at <= ? THEN excluded.ends_at ELSE rate_limits.ends_at END
		RETURNING used, ends_at`, l.key(subject), database.Time{Time: now.Add(l.Per)}, now, now)
	if err != nil || row.Used <= l.Most {
		return err
	}
	minutes := int(math.Ceil(row.Ends.Sub(now.Time).Minutes()))
	return problem.New(http.StatusTooManyRequests, Code, "Too many attempts. Try again in %d min.", minutes).With("minutes", minutes)
}

// Refund takes back an attempt that succeeded, so that only failures count. Counting first keeps attempts made at once within the limit.
func (l Limit) Refund(ctx context.Context, conn database.Conn, subject any) error {
	return conn.Exec(ctx, `UPDATE rate_limits SET used = used - 1 WHERE subject_hash = ? AND used > 0`, l.key(subject))
}

// Clear forgets a subject's attempts.
func (l Limit) Clear(ctx context.Context, conn database.Conn, subject any) error {
	return conn.Exec(ctx, `DELETE FROM rate_limits WHERE subject_hash = ?`, l.key(subject))
}

// Sweep removes the counts whose time is over.
func Sweep(ctx context.Context, conn database.Conn) error {
	return conn.Exec(ctx, `DELETE FROM rate_limits WHERE ends_at <= ?`, database.Now())
}
