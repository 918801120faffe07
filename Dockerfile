# Linux for isolated grading on Windows and macOS. compose.yaml runs it. It holds no solutions.
FROM debian:trixie-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates libseccomp2 python3-venv \
    && rm -r /var/lib/apt/lists/*

# The packages come first, so that a change to the lessons needs no network.
WORKDIR /kit
COPY pyproject.toml constraints.txt LICENSE.md course_kit/build/installer.py ./
RUN mkdir -p course_kit/labextensions && touch README.md \
    && UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 python3 installer.py /env -c constraints.txt -e .
COPY course_kit course_kit
COPY course_lib course_lib
COPY notebooks notebooks
RUN /env/bin/python -m compileall -q .

WORKDIR /course
ENTRYPOINT ["/env/bin/cluster-course", "grade"]
