# From the root of the repository: docker build -f deploy/Dockerfile -t fairshot .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked -p fairshot-cli

FROM debian:bookworm-slim
COPY --from=build /source/target/release/fairshot /usr/local/bin/fairshot
COPY deploy/server.toml /etc/fairshot/server.toml
USER 65532:65532
EXPOSE 7777/udp 9100/tcp
# No shell, so that SIGTERM reaches the server.
ENTRYPOINT ["fairshot", "serve", "--config", "/etc/fairshot/server.toml", "--log", "json"]
