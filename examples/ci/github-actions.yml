# A nightly triage for GitHub Actions; copy it to .github/workflows/triage.yml.
#
# It builds a CMake project with ROCm, and expects amdgpu-reduce's source in tools/amdgpu-reduce, and the
# accepted failures in ci/known.json. Start that file as {"failures": []}, and accept a night's
# failures by copying its summary.json there. A build that fails makes the job red. The triage
# step still runs, and is red too only for a failure that is not accepted or could not be judged.
name: Triage

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  triage:
    runs-on: ubuntu-24.04
    container: rocm/dev-ubuntu-24.04:latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true

      # Any LLVM's headers will do. ROCm's own compiler is found when the tool runs, and judges.
      - name: Install amdgpu-reduce
        working-directory: tools/amdgpu-reduce
        run: |
          apt-get update
          apt-get install -y cmake ninja-build
          ./bootstrap build
          make install

      - name: Build, and collect the compiler's failures
        run: |
          mkdir -p crashes
          cmake -G Ninja -B build -DCMAKE_HIP_ARCHITECTURES="gfx90a;gfx1100"
          amdgpu-reduce collect -o crashes -- ninja -C build -k 0

      - name: Triage
        if: ${{ !cancelled() }}
        run: amdgpu-reduce triage crashes -o triage --known ci/known.json --time-limit 300 --fail-on-unjudged --github

      - name: Keep the reports
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: triage
          path: triage
