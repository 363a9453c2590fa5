// One WebTransport connection to the server that served this page.

const [CONNECTING, CONNECTED, CLOSED] = [0, 1, 2];

// Datagrams that may wait, each way. The oldest that have come are lost, and the newest to go.
const MAX_WAITING = 256;

// A handshake can time out while the browser is busy with a page's first frames.
const ATTEMPTS = 3;

// Closing discards whatever is unsent, so a farewell is given this long to leave.
const LINGER_MS = 200;

export class Link {
  state = CONNECTING;
  #arrived = [];
  #unsent = 0;
  #transport;
  #writer;

  // `credentials(isOpen)` gives what to greet the server with.
  async run(credentials, onDatagram) {
    try {
      const server = await (await fetch("match.json")).json();
      this.#transport = await connect(server);
      await greet(this.#transport, await credentials(server.open));
      const { datagrams } = this.#transport;
      datagrams.incomingHighWaterMark = datagrams.outgoingHighWaterMark = MAX_WAITING;
      this.#writer = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
      this.state = CONNECTED;
      // The session says why a connection that was made has ended.
      await this.#read(datagrams.readable.getReader(), onDatagram).catch(() => {});
    } finally {
      this.close();
    }
  }

  async #read(reader, onDatagram) {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      if (this.#arrived.push(next.value) > MAX_WAITING) this.#arrived.shift();
      onDatagram();
    }
  }

  receive() {
    return this.#arrived.shift();
  }

  send(bytes) {
    if (this.state !== CONNECTED || this.#unsent >= MAX_WAITING) return;
    this.#unsent++;
    this.#writer.write(bytes).catch(() => {}).finally(() => this.#unsent--);
  }

  close() {
    if (this.state !== CLOSED) setTimeout(() => this.#transport?.close(), LINGER_MS);
    this.state = CLOSED;
  }
}

async function connect({ address, port, hash }) {
  if (!isSecureContext) throw new Error("a browser joins only from a page on HTTPS or localhost");
  if (!globalThis.WebTransport) throw new Error("this browser has no WebTransport");
  const url = `https://${address ?? `${location.hostname}:${port}`}/`;
  const trust = hash && { serverCertificateHashes: [{ algorithm: "sha-256", value: Uint8Array.from(hash) }] };
  for (let attempt = 1; ; attempt++) {
    const transport = new WebTransport(url, { congestionControl: "low-latency", ...trust });
    transport.closed.catch(() => {});
    try {
      await transport.ready;
      return transport;
    } catch (cause) {
      if (attempt === ATTEMPTS) throw new Error(`${url} did not answer over UDP, or is not trusted`, { cause });
    }
  }
}

async function greet(transport, credentials) {
  const { readable, writable } = await transport.createBidirectionalStream();
  const writer = writable.getWriter();
  // A server that stops reading still says why.
  writer.write(new TextEncoder().encode(credentials)).then(() => writer.close()).catch(() => {});
  const answer = await new Response(readable).text();
  if (answer !== "welcome") throw new Error(answer);
}
