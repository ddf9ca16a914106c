FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends tesseract-ocr tesseract-ocr-eng tesseract-ocr-osd \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home countersign \
    && install --directory --owner countersign --mode 700 /data /cache

ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 KB_HOME=/data KB_CACHE=/cache

# The CPU build first, or PyTorch would bring gigabytes of CUDA libraries.
RUN pip install --no-deps torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
COPY requirements.txt /source/
RUN pip install --requirement /source/requirements.txt

COPY pyproject.toml README.md /source/
COPY kb /source/kb
COPY templates /source/templates
RUN pip install --no-deps /source

USER 10001
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["kb"]
CMD ["web", "--host=0.0.0.0"]
