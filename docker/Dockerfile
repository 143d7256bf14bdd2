# Build from the repository's root: docker build -f docker/Dockerfile .
FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY common common
COPY cypher cypher
COPY loader loader
COPY service service
RUN python -m venv /opt/umlsim \
    && /opt/umlsim/bin/pip install --no-cache-dir --only-binary :all: -c constraints.txt ".[demo]"

FROM python:3.11-slim
RUN useradd --uid 1000 --create-home umlsim && install -d -o umlsim -g umlsim /data
COPY --from=build /opt/umlsim /opt/umlsim
# The installed files are read-only to the user, so compiled kernels are kept with the data.
ENV PATH=/opt/umlsim/bin:$PATH UMLSIM_HOME=/data NUMBA_CACHE_DIR=/data/kernels
USER 1000
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=10s --start-period=120s \
    CMD ["python", "-c", "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8000/api/health')"]
ENTRYPOINT ["umlsim"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
