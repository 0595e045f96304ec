# Any base will do that has g++, make and python3 (3.8 or later), or apt to install them with.
ARG BASE
FROM $BASE
USER root
RUN if ! { command -v g++ && command -v make && command -v python3; } > /dev/null; then \
        apt-get update \
        && apt-get install --yes --no-install-recommends g++ make python3 \
        && rm -rf /var/lib/apt/lists/*; \
    fi
COPY kit /opt/grader/kit
RUN make -s -j2 -C /opt/grader/kit
COPY runner /opt/grader/runner
RUN python3 -m compileall -q /opt/grader/runner
