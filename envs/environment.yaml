# From the top of the repository:
#   micromamba create -f envs/environment.yaml && micromamba run -n clusterline pip install --no-deps .
name: clusterline
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - pip:
      - -r requirements.txt
