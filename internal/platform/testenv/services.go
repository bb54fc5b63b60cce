package testenv

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"

	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
)

// absent is a service that the environment does not name.
type absent string

func (a absent) Error() string { return string(a) + " is missing" }

// Need ends a test that has not got a service.
func Need(t *testing.T, err error) {
	t.Helper()
	if what, is := errors.AsType[absent](err); is {
		missing(t, string(what))
	} else if err != nil {
		t.Fatal(err)
	}
}

// Bucket makes an empty bucket in the object store of VARIANTRY_TEST_S3, which is an address with the keys in it.
func Bucket(t *testing.T) blob.Bucket {
	t.Helper()
	bucket, err := newBucket(t.Context())
	Need(t, err)
	return bucket
}

func newBucket(ctx context.Context) (blob.Bucket, error) {
	address, err := url.Parse(os.Getenv("VARIANTRY_TEST_S3"))
	if err != nil || address.Host == "" {
		return blob.Bucket{}, absent("an object store (VARIANTRY_TEST_S3, which scripts/with-seaweedfs sets)")
	}
	bucket := blob.Bucket{Endpoint: address.Scheme + "://" + address.Host, Name: "test-" + strings.ToLower(rand.Text()), AccessKey: address.User.Username()}
	bucket.SecretKey, _ = address.User.Password()
	client, err := bucket.Client()
	if err == nil {
		err = client.MakeBucket(ctx, bucket.Name, minio.MakeBucketOptions{})
	}
	return bucket, err
}

// EachDatabase runs a test on an empty database of each engine. PostgreSQL's address is in VARIANTRY_TEST_POSTGRES.
func EachDatabase(t *testing.T, test func(*testing.T, *database.DB)) {
	t.Helper()
	for name, open := range map[string]func(*testing.T) (*database.DB, error){"sqlite": openSQLite, "postgres": openPostgres} {
		t.Run(name, func(t *testing.T) {
			db, err := open(t)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = db.Close() })
			test(t, db)
		})
	}
}

func openSQLite(t *testing.T) (*database.DB, error) {
	return database.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "test.db"))
}

func openPostgres(t *testing.T) (*database.DB, error) {
	return database.OpenPostgres(t.Context(), Postgres(t), t.TempDir())
}

// Postgres returns the address of an empty database, which lasts until the test server is thrown away.
func Postgres(t *testing.T) string {
	t.Helper()
	address, err := newDatabase(t.Context())
	Need(t, err)
	return address
}

func newDatabase(ctx context.Context) (string, error) {
	server := os.Getenv("VARIANTRY_TEST_POSTGRES")
	if server == "" {
		return "", absent("a PostgreSQL server (VARIANTRY_TEST_POSTGRES)")
	}
	address, err := url.Parse(server)
	if err != nil {
		return "", err
	}
	admin, err := sql.Open("pgx", server)
	if err != nil {
		return "", err
	}
	defer func() { _ = admin.Close() }()
	name := "test_" + strings.ToLower(rand.Text())
	address.Path = "/" + name
	_, err = admin.ExecContext(ctx, "CREATE DATABASE "+name)
	return address.String(), err
}

// SharedSettings returns the text of a configuration file that names an empty database, an empty bucket and a secret key.
func SharedSettings(ctx context.Context, key string) ([]byte, error) {
	bucket, err := newBucket(ctx)
	if err != nil {
		return nil, err
	}
	records, err := newDatabase(ctx)
	return fmt.Appendf(nil,
		"VARIANTRY_DATABASE=%s\nVARIANTRY_S3_ENDPOINT=%s\nVARIANTRY_S3_BUCKET=%s\nVARIANTRY_S3_ACCESS_KEY=%s\nVARIANTRY_S3_SECRET_KEY=%s\nVARIANTRY_SECRET_KEY=%s\n",
		records, bucket.Endpoint, bucket.Name, bucket.AccessKey, bucket.SecretKey, key), err
}
