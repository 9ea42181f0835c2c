import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { SMTPServer, type SMTPServerOptions } from "smtp-server";
import type { MailAccount } from "../../../src/tools/mail/mail-account.js";
import { type Certificate, dovecot } from "./dovecot.js";
import { freePort } from "./free-port.mjs";

export const AUTH_SERVER = "mx.test";

export type MailServer = Awaited<ReturnType<typeof startMailServer>>;

/**
 * Dovecot, and an SMTP server that delivers into it, on free loopback ports. `users` gives each
 * address its password; mail for anyone else is refused. With `tls`, IMAP offers STARTTLS and SMTP
 * speaks TLS, under a certificate for localhost that signs itself.
 */
export async function startMailServer(users: Record<string, string>, { tls = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "behest-mail-"));
  chmodSync(folder, 0o755);
  const certificate = tls ? makeCertificate(folder) : undefined;
  const imap = await dovecot(folder, users, certificate);
  const smtpPort = await freePort();
  let stopSmtp = async () => {};
  const server = {
    imapPort: imap.port,
    smtpPort,
    certificateFile: certificate?.cert,
    /** Every message that the SMTP server took, in order. */
    accepted: [] as { from: string; to: string[]; raw: string }[],
    /** Runs once a message is delivered, before the server says so. */
    beforeReply: undefined as (() => unknown) | undefined,
    /** Puts a message straight into an inbox, with no header added. */
    deliver: imap.deliver,
    loseIndex: imap.loseIndex,
    account: (address: string): MailAccount => ({
      address,
      user: address,
      password: () => users[address] ?? "",
      imap: { host: "127.0.0.1", port: imap.port, security: "none" },
      smtp: { host: "127.0.0.1", port: smtpPort, security: "none" },
      authServer: AUTH_SERVER,
    }),
    async start() {
      await imap.start();
      stopSmtp = await listen(smtpPort, {
        ...smtpRules(users),
        ...tlsOptions(certificate),
        onData,
      });
    },
    stopSmtp: () => stopSmtp(),
    /** Cuts every connection. The mail and the ports stay for `start`. */
    async stop() {
      await Promise.all([imap.stop(), stopSmtp()]);
    },
    async restart() {
      await server.stop();
      await server.start();
    },
    async close() {
      await server.stop();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  const onData: SMTPServerOptions["onData"] = async (stream, { user = "", envelope }, done) => {
    const raw = (await buffer(stream)).toString();
    const to = envelope.rcptTo.map(({ address }) => address.toLowerCase());
    for (const address of to) imap.deliver(address, authenticationResults(raw, user) + raw);
    server.accepted.push({ from: user, to, raw });
    await server.beforeReply?.();
    done();
  };
  await server.start();
  return server;
}

function smtpRules(users: Record<string, string>): SMTPServerOptions {
  const refusal = (responseCode: number, text: string) =>
    Object.assign(new Error(text), { responseCode });
  return {
    allowInsecureAuth: true,
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    authMethods: ["PLAIN", "LOGIN", "XOAUTH2"],
    onAuth({ username = "", password, accessToken }, _, done) {
      if (users[username] === (password ?? accessToken)) done(null, { user: username });
      else done(refusal(535, "Wrong user or password"));
    },
    onRcptTo: ({ address }, _, done) =>
      done(address.toLowerCase() in users ? null : refusal(550, "5.1.1 No such user")),
  };
}

/** Stands in for DMARC: a message passes if its From is the user who logged in. */
function authenticationResults(raw: string, user: string): string {
  const from = raw.match(/^From:.*?([^\s<]+@[^\s>]+)>?\r?$/m)?.[1] ?? "";
  const verdict = from === user ? "pass" : "fail";
  return `Authentication-Results: ${AUTH_SERVER}; dmarc=${verdict} header.from=${from.split("@")[1]}\r\n`;
}

async function listen(port: number, options: SMTPServerOptions): Promise<() => Promise<void>> {
  const smtp = new SMTPServer(options).on("error", () => {});
  const sockets = new Set<Socket>();
  smtp.server.on("connection", (socket) => sockets.add(socket));
  await new Promise<void>((resolve) => smtp.listen(port, "127.0.0.1", resolve));
  return async () => {
    for (const socket of sockets) socket.destroy();
    await new Promise((resolve) => smtp.server.close(resolve));
  };
}

function tlsOptions(certificate: Certificate | undefined): SMTPServerOptions {
  if (!certificate) return {};
  return { secure: true, cert: readFileSync(certificate.cert), key: readFileSync(certificate.key) };
}

function makeCertificate(folder: string): Certificate {
  const [cert, key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost";
  const names = ["-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"];
  execFileSync("openssl", [...request.split(" "), ...names, "-out", cert, "-keyout", key], {
    stdio: "ignore",
  });
  return { cert, key };
}
