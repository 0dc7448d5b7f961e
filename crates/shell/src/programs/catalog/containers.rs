//! Containers and clusters.

use interlinked_model::Hazard::*;

use super::Does::{Harm, Lists};
use super::Tool;
use crate::options::Syntax::Gnu;
use crate::programs::wrappers::KUBECTL;

/// `-f` names a file only before the command. After it, and in `rm -fv`, it is `--force`.
const DOCKER: &str = "-H= -c= -p= --host= --context= --file= --project-name= --project-directory= \
    --profile= --env-file= --filter= --rmi=";

pub static TOOLS: &[Tool] = &[
    Tool {
        names: "docker podman nerdctl",
        syntax: Gnu(DOCKER),
        forms: &[
            (
                Harm(DeleteVolume),
                "volume rm|remove|prune; system prune|reset; compose .. down|rm -v|--volumes; \
                 rm -v|--volumes; container prune; image prune -a|--all; stack rm; machine rm|reset; \
                 rm @all; container rm @all; rm -a|--all",
            ),
            (Lists, "ps !-f|--filter; container ls|ps !-f|--filter"),
        ],
        stops: "docker compose -f prod.yml down --volumes
            podman volume rm pgdata
            docker rm -f $(docker ps -aq)",
        passes: "docker compose down --remove-orphans
            docker rm -f $(docker ps -aq --filter name=test)
            docker image prune -f
            docker builder prune",
    },
    Tool {
        names: "docker-compose podman-compose",
        syntax: Gnu(DOCKER),
        forms: &[(Harm(DeleteVolume), ".. down|rm -v|--volumes")],
        stops: "docker-compose -f a.yml down -v",
        passes: "docker-compose down",
    },
    Tool {
        names: "kubectl oc",
        syntax: Gnu(KUBECTL),
        forms: &[
            (
                Harm(DeleteClusterResource),
                "delete --all|-A|--all-namespaces|-l|--selector|--field-selector|-f|--filename|-k; delete @all; \
                 delete * !po|pod|pods|pod/*|pods/*|po/*|job|jobs|job/*; drain; apply --prune; replace --force",
            ),
            (Lists, "get"),
        ],
        stops: "kubectl --context prod delete namespace shop
            kubectl delete pods --all
            kubectl get pods -o name | xargs kubectl delete",
        passes: "kubectl delete pod/web-1 -n shop
            kubectl delete ns shop --dry-run=client
            kubectl auth can-i delete pvc",
    },
    Tool {
        names: "helm helmfile",
        syntax: Gnu("-n= -f= -e= --namespace= --kube-context= --kubeconfig="),
        forms: &[(Harm(DeleteClusterResource), "uninstall|delete|del|un|destroy")],
        stops: "helm -n prod delete shop",
        passes: "helm uninstall shop --dry-run\nhelm repo remove old",
    },
    Tool {
        names: "kind minikube k3d colima vagrant argocd flux",
        syntax: Gnu("-p= -n="),
        forms: &[(Harm(DeleteClusterResource), "delete|destroy|uninstall; cluster|app delete")],
        stops: "minikube delete --all\nvagrant destroy -f",
        passes: "kind get clusters",
    },
];
