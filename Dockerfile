FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/metis UV_COMPILE_BYTECODE=1
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-editable

FROM python:3.11-slim
# OpenCV, which reads scans, links against the first two.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgl1 libglib2.0-0 libseccomp2 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home metis \
    && install -d -o metis -m 700 /var/lib/metis /var/cache/metis /backups
COPY --from=build /opt/metis /opt/metis
ENV PATH=/opt/metis/bin:$PATH METIS_HOME=/var/lib/metis METIS_CACHE=/var/cache/metis
USER metis
EXPOSE 8000
ENTRYPOINT ["metis"]
CMD ["web", "--host", "0.0.0.0"]
