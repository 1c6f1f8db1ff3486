FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
# `prepare` installs and builds. The image then holds only the packed release and its few dependencies.
RUN npm run prepare \
  && npm pack --pack-destination /tmp \
  && npm install --global --prefix /opt/hookline /tmp/hookline-*.tgz

FROM node:22-bookworm-slim
COPY --from=build /opt/hookline /opt/hookline
RUN install --directory --owner node --group node --mode 700 /data
ENV PATH="/opt/hookline/bin:$PATH" HOOKLINE_DATA=/data PORT=3000
USER node
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/health`).then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["hookline"]
CMD ["serve", "--host", "0.0.0.0"]
