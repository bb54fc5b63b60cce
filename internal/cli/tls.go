package cli

import (
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"
)

// tlsConfig returns nil without a certificate. A renewed one is taken up with the next connection, once its key fits.
func tlsConfig(certificatePath, keyPath string) (*tls.Config, error) {
	if (certificatePath == "") != (keyPath == "") {
		return nil, errors.New("--tls-cert and --tls-key go together")
	} else if certificatePath == "" {
		return nil, nil
	}
	first, err := tls.LoadX509KeyPair(certificatePath, keyPath)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	var mutex sync.Mutex
	var loaded time.Time
	current := &first
	return &tls.Config{MinVersion: tls.VersionTLS12, NextProtos: []string{"h2", "http/1.1"}, GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		mutex.Lock()
		defer mutex.Unlock()
		if info, err := os.Stat(certificatePath); err == nil && !info.ModTime().Equal(loaded) {
			if renewed, err := tls.LoadX509KeyPair(certificatePath, keyPath); err == nil {
				current, loaded = &renewed, info.ModTime()
			}
		}
		return current, nil
	}}, nil
}
