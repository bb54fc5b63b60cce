FROM node:22-trixie-slim AS node

FROM golang:1.26-trixie AS build
COPY --from=node /usr/local/ /usr/local/
WORKDIR /source
COPY . .
RUN make build

FROM debian:trixie-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates fastp bwa minimap2 samtools freebayes bcftools delly mosdepth libhts-dev \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --system --uid 990 variantry \
  && install -d -m 700 -o variantry /data
COPY --from=build /source/bin/variantry /usr/bin/variantry
USER variantry
# Inside the container it takes every address. What is published is up to the host.
ENV VARIANTRY_DATA=/data VARIANTRY_LISTEN=0.0.0.0:8080
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["variantry"]
CMD ["serve"]
