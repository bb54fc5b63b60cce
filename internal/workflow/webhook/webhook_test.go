package webhook_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/workflow/webhook"
)

// The values are the test vector that Standard Webhooks publishes.
const exampleSecret = "whsec_" + "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"

func TestTheSignatureIsThatOfStandardWebhooks(t *testing.T) {
	config, err := webhook.NewConfig([]string{"http://127.0.0.1/a", "http://127.0.0.1/a"}, exampleSecret)
	require.NoError(t, err)
	assert.Len(t, config.Addresses, 1)
	assert.Equal(t, "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=", webhook.Sign(config.Key, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", []byte(`{"test": 2432232314}`)))
}

func TestAnAddressNeedsASchemeAndASecret(t *testing.T) {
	for address, secret := range map[string]string{"127.0.0.1/a": exampleSecret, "http://127.0.0.1/b": "", "http://127.0.0.1/c": "c2hvcnQ=", "http://127.0.0.1/d": "not base64, although it is long enough"} {
		_, err := webhook.NewConfig([]string{address}, secret)
		assert.Error(t, err, address)
	}
}
