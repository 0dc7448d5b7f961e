//! Containers and clusters.

use interlinked_model::Hazard::*;

use super::Does::{Copies, Harm, Lists};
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
            (Copies, "cp; container|compose cp"),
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
        names: "docker-compose podman-compose sail",
        syntax: Gnu(DOCKER),
        forms: &[(Harm(DeleteVolume), ".. down|rm -v|--volumes")],
        stops: "docker-compose -f a.yml down -v\nvendor/bin/sail down -v",
        passes: "docker-compose down",
    },
    Tool {
        names: "kubectl oc",
        syntax: Gnu(KUBECTL),
        forms: &[
            (
                Harm(DeleteClusterResource),
                "delete --all|-A|--all-namespaces|-l|--selector|--field-selector|-f|--filename|-k; delete @all; \
                 delete ^po|pod|pods|job|jobs|*/*; delete .. [!pj]*/*|pv*/*|persistent*/*; \
                 drain; apply --prune; replace --force",
            ),
            (Lists, "get * $ !-o|--output=*items?0?*"),
            (Copies, "cp"),
        ],
        stops: "kubectl --context prod delete namespace shop
            kubectl delete pods --all
            kubectl delete namespace jobs
            kubectl delete pod/web-1 sts/db
            minikube kubectl -- delete pvc data
            kubectl get pods -o name | xargs kubectl delete",
        passes: "kubectl delete pod/web-1 -n shop
            kubectl delete pod $(kubectl get pods -o 'jsonpath={.items[0].metadata.name}')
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
        names: "kind minikube k3d colima vagrant argocd flux ddev lando",
        syntax: Gnu("-p= -n="),
        forms: &[(Harm(DeleteClusterResource), "delete|destroy|uninstall; cluster|app delete")],
        stops: "minikube delete --all\nddev delete -O\nvagrant destroy -f",
        passes: "kind get clusters",
    },
];
