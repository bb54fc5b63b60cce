// Package outage tells a service that is away, or a disk that is full, from a fault. Such work is worth trying again as it is.
package outage

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"net"
	"net/http"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/minio/minio-go/v7"
	"modernc.org/sqlite"
	sqlitecodes "modernc.org/sqlite/lib"

	"github.com/variantry/variantry/internal/platform/problem"
)

// What a client is told.
var (
	DiskFull = problem.New(http.StatusInsufficientStorage, "disk_full_error",
		"The server's disk is full, so this was not done. Nothing is lost. Tell the operator, and try again once there is room.")
	Unreachable = problem.New(http.StatusServiceUnavailable, "storage_unreachable_error",
		"The server cannot reach its database or its file store just now. Nothing is lost. Try again in a moment.")
	ReleaseAwaited = problem.New(http.StatusServiceUnavailable, "release_awaited_error",
		"This machine is still fetching the reference release. Try again in a moment.")
)

// ErrInterrupted marks a transfer that broke off.
var ErrInterrupted = errors.New("the connection broke")

// Of returns the outage behind an error, or nil.
func Of(err error) *problem.Problem {
	lite, ofSQLite := errors.AsType[*sqlite.Error](err)
	postgres, ofPostgres := errors.AsType[*pgconn.PgError](err)
	answer, _ := errors.AsType[minio.ErrorResponse](err)
	_, ofNetwork := errors.AsType[*net.OpError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ReleaseAwaited):
		return ReleaseAwaited
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), ofSQLite && lite.Code() == sqlitecodes.SQLITE_FULL, ofPostgres && postgres.Code == "53100",
		strings.Contains(err.Error(), "No space left on device"): // the query engine's errors are only text
		return DiskFull
	case ofNetwork, OfDatabase(err), errors.Is(err, ErrInterrupted), answer.StatusCode >= http.StatusInternalServerError:
		return Unreachable
	}
	return nil
}

// OfDatabase reports whether the database was away, or could not finish for a reason that passes.
func OfDatabase(err error) bool {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		// The classes are connection, resources, shutdown, and deadlock.
		return strings.HasPrefix(refusal.Code, "08") || strings.HasPrefix(refusal.Code, "53") || strings.HasPrefix(refusal.Code, "57P") || strings.HasPrefix(refusal.Code, "40")
	}
	if refusal, ok := errors.AsType[*sqlite.Error](err); ok {
		return refusal.Code() == sqlitecodes.SQLITE_FULL || refusal.Code() == sqlitecodes.SQLITE_BUSY
	}
	_, unconnected := errors.AsType[*pgconn.ConnectError](err)
	return unconnected || errors.Is(err, ErrDatabase) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, sql.ErrConnDone) || errors.Is(err, pgconn.ErrConnClosed)
}

// ErrDatabase marks a connection to the database that ended in the middle of a statement.
var ErrDatabase = errors.New("the connection to the database ended")
