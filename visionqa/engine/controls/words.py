"""What labels mean, in the languages that apps are most often written in."""
# ruff: noqa: RUF001

import re
import unicodedata
from functools import lru_cache

_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u1100-\u11ff\u3040-\u9fff]")  # Thai, Korean, Japanese and Chinese
_SYMBOLS = str.maketrans({"🗑": " trash ", "⏻": " sign out "})
_MONTH = re.compile(
    r"\b(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(tember)?|oct(ober)?|nov(ember)?"
    r"|dec(ember)?)\b"
)


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Lower-case words without accents, from a label, an address or a name in camelCase."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).translate(_SYMBOLS)
    bare = "".join(c for c in unicodedata.normalize("NFKD", spaced.casefold()) if unicodedata.category(c)[0] != "M")
    return " ".join(re.findall(r"[^\W_]+|[×✕✖]", bare))


def generic(text: str) -> str:
    """The text without its numbers and months, so that "Page 2" and "Page 3" are alike."""
    return re.sub(r"\d+", "#", _MONTH.sub("#", text.casefold()))


class Phrases:
    def __init__(self, phrases: str) -> None:
        folded = sorted({fold(phrase) for phrase in phrases.split(",")}, key=len, reverse=True)
        self._pattern = re.compile("|".join(p if _UNSPACED.search(p) else rf"\b{p}\b" for p in folded))

    def within(self, text: str) -> bool:
        return bool(self._pattern.search(fold(text)))

    def starts(self, text: str) -> bool:
        return bool(self._pattern.match(fold(text)))

    def equal(self, text: str) -> bool:
        return bool(self._pattern.fullmatch(fold(text)))


SIGN_OUT = Phrases(
    """sign out, signout, log out, logout, log off, logoff, sign off, signoff, log me out, sign me out,
    exit to app, power off, power settings new, box arrow right, right from bracket, session end,
    end session, switch account, abmelden, abmeldung, ausloggen, déconnexion, déconnecter, cerrar sesión,
    cierra sesión, salir, desconectar, desconectarse, sair, terminar sessão, encerrar sessão, esci, disconnetti,
    disconnettiti, uitloggen, afmelden, log uit, logga ut, logg ut, log ud, kirjaudu ulos, wyloguj, odhlásit,
    odhlásiť, kijelentkezés, deconectare, çıkış, oturumu kapat, выйти, выход, вийти, вихід, αποσύνδεση, keluar,
    đăng xuất, ออกจากระบบ, ログアウト, サインアウト, 退出, 登出, 注销, 註銷, 로그아웃, تسجيل الخروج, خروج, התנתק,
    התנתקות, יציאה, लॉग आउट, साइन आउट"""
)
LEAVING = Phrases("exit, quit, disconnect")  # a sign-out only as the whole label
DESTRUCTIVE = Phrases(
    """delete, remove, erase, destroy, purge, wipe, trash, discard, revoke, deactivate, terminate, uninstall, ban,
    unsubscribe, unpublish, factory reset, reset all, reset data, reset database, reset account, reset everything,
    clear all, clear data, clear history, empty cart, empty basket, empty bin, drop table, drop database,
    shut down, reboot, close account, close my account, close your account, disable account, cancel account,
    cancel my, cancel subscription, cancel order, cancel plan, cancel booking, cancel membership, leave team,
    leave group, löschen, entfernen, kündigen, supprimer, effacer, résilier, eliminar, borrar, excluir, apagar,
    remover, elimina, cancella, rimuovi, verwijder, verwijderen, radera, ta bort, slett, slet, poista, usuń,
    smazat, törlés, șterge, sil, удалить, видалити, διαγραφή, hapus, xóa, ลบ, 削除, 退会, 删除, 刪除, 移除, 삭제,
    탈퇴, حذف, מחק, हटाएं"""
)
PAYMENT = Phrases(
    """pay, buy, purchase, place order, place your order, order now, confirm order, complete order, submit order,
    confirm payment, make payment, make a payment, submit payment, donate, transfer, withdraw, send money,
    book now, kaufen, bezahlen, bestellen, payer, acheter, commander, pagar, comprar, paga, acquista, betalen,
    kopen, betala, köp, zapłać, kup, satın al, оплатить, купить, bayar, 購入, 支払, 支付, 购买, 購買, 付款, 결제,
    구매, ادفع, شراء"""
)
# As a link, each of these only opens a page about the matter. As a button, it may do it.
COMMITTING = Phrases("checkout, check out, upgrade, refund, charge")
# Of the labels that speak of paying, these as often only lead to the page on which it is done.
SHOPPING = Phrases(
    """buy, purchase, order now, book now, donate, checkout, check out, upgrade, kaufen,
    acheter, comprar, acquista, kopen, köp, kup, satın al, купить, 購入, 购买, 購買, 구매"""
)
CARTING = Phrases(
    """add to cart, add to basket, add to bag, addtocart, cart add, basket add, in den warenkorb, ajouter au panier,
    añadir al carrito, agregar al carrito, adicionar ao carrinho, aggiungi al carrello, in winkelwagen, в корзину,
    カートに入れる, カートに追加, 加入购物车, 장바구니"""
)
TO_CHECKOUT = Phrases("to checkout, to check out, zur kasse")
# What an address calls an order, and the step that completes one.
ORDERING = Phrases(
    """order, orders, checkout, payment, payments, charge, charges, purchases, booking, bookings, reservation,
    reservations, transaction, transactions, subscriptions, donations"""
)
FINISHING = Phrases("create, new, place, submit, confirm, complete, capture, process, finish")
DELETING = Phrases("delete, remove, destroy, erase, unsubscribe")  # of DESTRUCTIVE, those that are never a product
RESETTING = Phrases("reset, archive, disable, suspend, block, disconnect, regenerate")
SENDING = Phrases(
    """send, resend, invite, publish, post, reply, broadcast, notify, senden, absenden, abschicken, envoyer,
    publier, enviar, publicar, invia, verzenden, versturen, skicka, wyślij, gönder, отправить, kirim, 送信, 发送,
    發送, 보내기, 전송, إرسال"""
)
WRITING = Phrases(
    """save, submit, create, update, apply, confirm, subscribe, upload, approve, add to, speichern, bestätigen,
    enregistrer, valider, guardar, salvar, confirmar, salva, opslaan, spara, zapisz, kaydet, сохранить, 保存, 提交,
    저장"""
)
# These act at once, with no form between, and old apps do them by plain links.
ACTING = Phrases(
    """mark as, mark all, mark read, mark unread, mark done, mark paid, mark complete, add to, approve, resend,
    send now, send reminder, send invoice, send test, upvote, downvote, unfollow, impersonate, log in as, login as,
    run now, move up, move down, set as, make admin, make default"""
)
# And these do where an address applies them to a record, as in /orders/17/cancel.
RECORD_VERBS = Phrases(
    """accept, activate, approve, archive, block, cancel, clear, clone, close, complete, confirm, decline, del,
    disable, dismiss, done, downvote, duplicate, enable, favorite, favourite, finish, flag, follow, hide,
    impersonate, join, leave, like, lock, mark, pause, pin, promote, publish, refund, reject, remind, reopen,
    resend, reset, resolve, restart, restore, retry, rm, run, send, ship, star, stop, subscribe, suspend, toggle,
    unarchive, unfollow, unlike, unlock, unpin, upvote, void, vote"""
)
REACTING = Phrases(
    """like, unlike, follow, star, favorite, favourite, bookmark, vote, join, rsvp, book, reserve, order, call, report,
    accept request, accept invitation, add friend, complete, redeem, claim"""
)
YES = Phrases("yes, ok, confirm, proceed, ja, oui, sí, sim, да, はい")
CROSS = re.compile("[×✕✖❌]\ufe0f?")
LISTING = Phrases("orders, history, requests, invoices, list, log, report, reports, slips, runs, rates, policy")
NEUTRAL = Phrases("submit, apply, confirm, valider")  # as common on a filter as on a form that writes
SIGN_IN = Phrases(
    """sign in, signin, log in, login, log on, logon, anmelden, einloggen, anmeldung, connexion, se connecter,
    iniciar sesión, acceder, ingresar, entrar, accedi, inloggen, logga in, logg inn, log ind, kirjaudu, zaloguj,
    přihlásit, giriş, войти, вход, увійти, masuk, đăng nhập, ログイン, サインイン, 登录, 登入, 로그인,
    تسجيل الدخول"""
)
# Forms that ask for an address or a password, and may even speak of signing in, but do something else.
ACCOUNT_CHORES = Phrases(
    """add, change, create, edit, enable, disable, invite, set, update, save, send, forgot, forgotten, recover, reset,
    subscribe, ändern, vergessen, modifier, oublié, cambiar"""
)
MAILING = Phrases("newsletter, subscribe, magic link, login link, sign in link")
SIGN_UP = Phrases(
    """sign up, signup, register, create account, create an account, create your account, create my account, join,
    registrieren, konto erstellen, s'inscrire, inscription, créer un compte, registrarse, regístrate, crear cuenta,
    cadastrar, criar conta, registrati, registreren, zarejestruj, регистрация, зарегистрироваться, 新規登録, 注册,
    회원가입"""
)
SEARCH = Phrases(
    """search, find, filter, query, suche, suchen, rechercher, buscar, cerca, zoeken, поиск, 検索, 搜索, 검색"""
)
ONWARD = Phrases(
    """next, continue, go, done, add, weiter, suivant, continuer, siguiente, continuar, avanti, далее, 次へ,
    下一步"""
)
DECLINE = Phrases(
    """close, dismiss, cancel, no, no thanks, no thank you, not now, later, maybe later, skip, reject, reject all,
    decline, decline all, deny, don't allow, only necessary, necessary only, close dialog, close modal, x, ×, ✕, ✖,
    schließen, abbrechen, ablehnen, alle ablehnen, fermer, annuler, refuser, tout refuser, cerrar, cancelar,
    rechazar, fechar, chiudi, annulla, sluiten, закрыть, отмена, 閉じる, キャンセル, 关闭, 取消, 닫기, 취소"""
)
AGREE = Phrases(
    """ok, okay, yes, got it, accept, agree, i agree, i accept, i understand, allow, while using the app, continue,
    proceed, confirm, ja, akzeptieren, alle akzeptieren, zustimmen, oui, accepter, tout accepter, sí, aceptar,
    aceitar, accetta, accepteren, да, принять, はい, 同意, 确定, 확인"""
)
