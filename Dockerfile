FROM python:3.11-slim-bookworm

# libgl1 and libglib2.0-0 are for OCR. Without the fonts, other scripts and emoji would be measured as empty boxes.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        chromium-headless-shell fonts-liberation fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
        libgl1 libglib2.0-0 \
        firefox-esr gir1.2-webkit2-4.1 python3-gi python3-gi-cairo xvfb \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.lock /source

RUN useradd --uid 10001 --create-home visionqa && install -d -m 700 -o visionqa /data
USER visionqa
WORKDIR /data
ENV VISIONQA_DATA_DIR=/data HF_HOME=/data/models PYTHONUNBUFFERED=1

EXPOSE 8000
CMD ["visionqa", "serve", "--host", "0.0.0.0", "--port", "8000", "--no-open"]
