import { createHash, createHmac, generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

/** An OpenID Connect provider on loopback, which at once vouches for whoever its `email` names. */
export async function startProvider() {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const provider = { email: "" };
  let asked;
  const server = createServer(async (request, response) => {
    const { issuer, email } = provider;
    const { pathname, searchParams } = new URL(request.url, issuer);
    const answer = (value) => response.setHeader("Content-Type", "application/json").end(JSON.stringify(value));
    if (pathname === "/authorize") {
      asked = Object.fromEntries(searchParams);
      return response.writeHead(302, { Location: `${asked.redirect_uri}?code=a&state=${asked.state}` }).end();
    }
    if (pathname === "/token") {
      const verifier = new URLSearchParams(await text(request)).get("code_verifier");
      if (createHash("sha256").update(verifier).digest("base64url") !== asked.code_challenge)
        return response.writeHead(400).end();
      const exp = Math.floor(Date.now() / 1000) + 600;
      const signed = `${encode({ alg: "RS256" })}.${encode({ iss: issuer, aud: asked.client_id, sub: email, nonce: asked.nonce, exp })}`;
      const id_token = `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
      return answer({ access_token: "a", token_type: "Bearer", id_token });
    }
    if (pathname === "/user") return answer({ sub: email, email, email_verified: true });
    if (pathname === "/keys") return answer({ keys: [publicKey.export({ format: "jwk" })] });
    answer({
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      userinfo_endpoint: `${issuer}/user`,
      jwks_uri: `${issuer}/keys`,
    });
  }).listen(0, "127.0.0.1");
  await once(server.unref(), "listening");
  provider.issuer = `http://127.0.0.1:${server.address().port}`;
  return provider;
}

/** What an authenticator app shows for a key in base 32, some steps from now (RFC 6238). */
export function appCode(key, steps = 0) {
  const bits = [...key.replaceAll(" ", "")]
    .map((letter) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter).toString(2).padStart(5, "0"))
    .join("");
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 30_000) + steps));
  const seed = Buffer.from(bits.match(/.{8}/g).map((byte) => Number.parseInt(byte, 2)));
  const digest = createHmac("sha1", seed).update(counter).digest();
  return String((digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}
